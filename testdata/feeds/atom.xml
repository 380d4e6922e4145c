<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0"
      xmlns:georss="http://www.georss.org/georss" xmlns:gml="http://www.opengis.net/gml"
      xml:base="https://example.org/yard/" xml:lang="en">
  <id>urn:example:yard</id>
  <title type="html">Boat &lt;i&gt;yard&lt;/i&gt; &amp;amp; slip</title>
  <subtitle>Hulls &lt; 12 m</subtitle>
  <updated>2024-06-04T08:30:00Z</updated>
  <link href="./"/>
  <link rel="self" href="feed.atom"/>
  <author><name>Yard office</name><email>yard@example.org</email><uri>about</uri></author>
  <generator uri="https://example.org/quill" version="2">Quill</generator>
  <icon>icon.png</icon>
  <logo>logo.png</logo>
  <rights>Free to share</rights>
  <entry>
    <id>urn:example:keel</id>
    <title>Keel laid</title>
    <published>2024-06-03T17:00:00.250+01:00</published>
    <updated>2024-06-04T08:30:00Z</updated>
    <link rel="alternate" type="text/html" hreflang="en" href="2024/keel"/>
    <link rel="enclosure" type="video/mp4" length="1024" href="keel.mp4"/>
    <link rel="replies" type="application/atom+xml" href="keel.atom" thr:count="3"/>
    <contributor><name>Shipwright</name></contributor>
    <category term="boats" scheme="https://example.org/topics" label="Boats"/>
    <summary>Oak, 9 m</summary>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Use <code>&lt;script&gt;</code> with care.</p></div></content>
    <thr:in-reply-to ref="urn:example:plan"/>
    <georss:where><gml:LineString><gml:posList>50.1 -5.5 50.2 -5.4</gml:posList></gml:LineString></georss:where>
  </entry>
  <entry>
    <id>urn:example:copy</id>
    <title>Copied</title>
    <updated>2024-06-02T00:00:00Z</updated>
    <content type="application/x-note">U2xpcCBpcyBmcmVl</content>
    <source><id>urn:example:other</id><title>Other yard</title><link href="https://other.example.org/"/></source>
  </entry>
</feed>
