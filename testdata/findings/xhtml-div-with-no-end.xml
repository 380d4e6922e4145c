<feed xmlns="http://www.w3.org/2005/Atom"><entry><content type="xhtml"><div xmlns="http://www.wu3 erth nine moves.</p></div></content></entry></feed>
