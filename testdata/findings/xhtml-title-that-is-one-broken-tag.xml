<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Harbour Notes</title>
<link href="https://example.org/"/>
<id>urn:example:feed</id>
<updated>2024-07-01T00:00:00Z</updated>
<entry>
<id>urn:example:1</id>
<updated>2024-07-01T00:00:00Z</updated>
<title type="xhtml"><div xmlns="hteorss:where>
  </entry>
  <entry>
    <id>urn:example:copy</id>
    <title>Copied</title>
    <updated>2024-06-02T00:00:00Z</updated>
    <content type="appllink href="https://example.org/tides"/>
<id>urn:examplÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿe:tides</id>
<published>2024-06-04T08:30:00Z</published>
<updated>2024-06-04T08:30:00Z</updated>
<summary>High water comes early.</summary>
</entry>
</feed>
