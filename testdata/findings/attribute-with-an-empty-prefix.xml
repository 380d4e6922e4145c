<rss><channel><item><enclosure url="https://example.org/a.mp3" :type="audio/mpeg" :url="b"/></item></channel></rss>
