<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE rdf:RDF [<!ENTITY site "https://example.org">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <channel rdf:about="&site;/index.rdf">
    <title>Harbour Notes</title>
    <link>&site;/</link>
    <image rdf:resource="&site;/logo.png"/>
    <items><rdf:Seq><rdf:li rdf:resource="&site;/tides"/></rdf:Seq></items>
  </channel>
  <image rdf:about="&site;/logo.png"><title>Light</title><url>&site;/logo.png</url></image>
  <item rdf:about="&site;/tides">
    <title>Tide tables for June</title>
    <link>&site;/tides</link>
    <dc:date>2024-06-04T08:30:00Z</dc:date>
    <dc:subject>Tides</dc:subject>
  </item>
</rdf:RDF>
