<rss><channel><title>Notes</title><Subtitle>On tides</Subtitle>
<item><title>Tides</title><link>https://example.org/tides</link>
<Id>7</Id><Summary>High water comes early.</Summary><Content>At six.</Content><Published>2024-06-04T08:30:00Z</Published>
</item></channel></rss>
