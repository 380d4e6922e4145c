<rss><channel><item><link>https://example.org/tides</-link>
<b>June</b></link></item></channel></rss>
