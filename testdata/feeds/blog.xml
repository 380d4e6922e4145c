<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:content="http://purl.org/rss/1.0/modules/content/"
     xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:sy="http://purl.org/rss/1.0/modules/syndication/"
     xmlns:slash="http://purl.org/rss/1.0/modules/slash/" xmlns:georss="http://www.georss.org/georss"
     xmlns:wp="http://wordpress.org/export/1.2/">
  <channel>
    <title>Harbour Notes</title>
    <link>https://example.org/</link>
    <atom:link rel="self" type="application/rss+xml" href="https://example.org/feed.xml"/>
    <description>News from the quay</description>
    <language>en-gb</language>
    <copyright>© Harbour Trust</copyright>
    <managingEditor>desk@example.org (News Desk)</managingEditor>
    <webMaster>web@example.org</webMaster>
    <pubDate>Tue, 04 Jun 2024 08:30:00 GMT</pubDate>
    <lastBuildDate>Wed, 05 Jun 2024 10:00:00 +0100</lastBuildDate>
    <category domain="https://example.org/topics">Boats</category>
    <generator>Quill 2</generator>
    <docs>https://www.rssboard.org/rss-specification</docs>
    <cloud domain="rpc.example.org" port="80" path="/RPC2" registerProcedure="notify" protocol="xml-rpc"/>
    <ttl>60</ttl>
    <rating>(PICS-1.1 "https://example.org/ratings" l r (v 0))</rating>
    <image>
      <url>/logo.png</url>
      <title>Harbour Notes</title>
      <link>https://example.org/</link>
      <width>88</width>
      <height>31</height>
      <description>The harbour light</description>
    </image>
    <textInput><title>Search</title><description>Search the notes</description><name>q</name><link>https://example.org/search</link></textInput>
    <skipHours><hour>0</hour><hour>1</hour></skipHours>
    <skipDays><day>Sunday</day></skipDays>
    <sy:updatePeriod>hourly</sy:updatePeriod>
    <sy:updateFrequency>2</sy:updateFrequency>
    <item>
      <title>Tide tables for June</title>
      <link>https://example.org/tides</link>
      <guid isPermaLink="false">note-1</guid>
      <pubDate>Tue, 04 Jun 2024 08:30:00 GMT</pubDate>
      <dc:creator>Café desk</dc:creator>
      <dc:publisher>Harbour Trust</dc:publisher>
      <category>Tides</category>
      <comments>https://example.org/tides#comments</comments>
      <description>High water comes &lt;b&gt;early&lt;/b&gt;.</description>
      <content:encoded><![CDATA[<p>High water comes early.</p>
<p><img src="chart.png" alt="Chart"></p>]]></content:encoded>
      <source url="https://tides.example.org/feed.xml">Tide Office</source>
      <slash:comments>4</slash:comments>
      <slash:hit_parade>4,3,1</slash:hit_parade>
      <georss:point>50.1 -5.5</georss:point>
      <wp:status>publish</wp:status>
      <wp:postmeta><wp:meta_key>views</wp:meta_key><wp:meta_value>12</wp:meta_value></wp:postmeta>
      <wp:postmeta><wp:meta_key>pinned</wp:meta_key><wp:meta_value/></wp:postmeta>
    </item>
    <item>
      <title>Rope &amp; tackle sale</title>
      <guid>https://example.org/sale</guid>
      <pubDate>Mon, 03 Jun 2024 17:00:00 +0100</pubDate>
      <author>shop@example.org (Chandlery)</author>
      <description>Half price until Friday.</description>
      <wp:status>draft</wp:status>
    </item>
  </channel>
</rss>
