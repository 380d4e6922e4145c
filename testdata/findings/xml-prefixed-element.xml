<rss><item><xml:a>An element with the xml prefix</xml:a></item></rss>
