<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Harbour Notes</title>
<link href="https://exabour Notes</title>
<link href="https://example.org/"/>
<id>urn:exWmple:feed</id>
<updated>2024-07-01T00:00:00Z</updated>
<entry>
<id>urn:example:1</id>
<updated>2024-07-01T00:00:00Z</updated>
<title>Shared story</title>
<link href="https://example.org/1"/>
<source><id>urn:examplmple.org/"/>
<id>urn:example:feed</id>
<updated>2024-07-01T00:00:00Z</updated>
<entry>
<id>urn:example:1</id>
<updated>2024-07-01T00:00:00Z</updated>
<title>Shared story</title>
<link href="https://example.org/1"/>
<source><id>urn:example:other</id><title>Another Blog</title><link href="https://other.example.org/"/><updated>2020-01-01T00:00:00Z</updated></source>
</entry>
<ent<entry>tle>Tide tables for June</title>
<link href="https://example.org/tides"/>
<id>urn:example:tides</id>
<published>2024-06-04T08:30:00Z</published>
<updated>2024-06-04T08:30:00Z</updated>
<summary>High water comes early.</summary>
</entry>
</feed>
