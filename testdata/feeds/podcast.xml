<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
     xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:media="http://search.yahoo.com/mrss/">
  <channel>
    <title>Harbour Radio</title>
    <link>https://example.org/radio</link>
    <itunes:author>Harbour Trust</itunes:author>
    <itunes:summary>Sounds of the quay</itunes:summary>
    <itunes:image href="https://example.org/radio.jpg"/>
    <itunes:explicit>clean</itunes:explicit>
    <itunes:type>serial</itunes:type>
    <itunes:owner><itunes:name>Studio</itunes:name><itunes:email>studio@example.org</itunes:email></itunes:owner>
    <itunes:category text="Society &amp; Culture"><itunes:category text="Places &amp; Travel"/></itunes:category>
    <media:copyright>Harbour Trust</media:copyright>
    <podcast:guid>917393e3-1b1e-5cef-ace4-edaa54e1f810</podcast:guid>
    <podcast:locked owner="studio@example.org">yes</podcast:locked>
    <podcast:funding url="https://example.org/give">Keep the light on</podcast:funding>
    <podcast:podroll><podcast:remoteItem feedGuid="29cdca4a-32d8-56ba-b48b-09a011c5daa9"/></podcast:podroll>
    <podcast:value type="lightning" method="keysend">
      <podcast:valueRecipient name="Studio" type="node" address="02d5" split="95"/>
    </podcast:value>
    <podcast:liveItem status="live" start="2024-06-08T09:00:00+01:00">
      <title>Regatta, live</title>
      <description>From the committee boat</description>
      <guid>live-1</guid>
      <itunes:image href="https://example.org/live.jpg"/>
      <enclosure url="https://example.org/live.mp3" type="audio/mpeg" length="1"/>
      <podcast:contentLink href="https://example.org/listen">Listen</podcast:contentLink>
    </podcast:liveItem>
    <item>
      <title>2. Foghorns</title>
      <guid isPermaLink="false">episode-2</guid>
      <pubDate>Tue, 04 Jun 2024 08:30:00 GMT</pubDate>
      <enclosure url="https://example.org/2.mp3" length="4096" type="audio/mpeg"/>
      <itunes:duration>1:02:03</itunes:duration>
      <itunes:season>1</itunes:season>
      <itunes:episode>2</itunes:episode>
      <itunes:episodeType>full</itunes:episodeType>
      <podcast:transcript url="https://example.org/2.vtt" type="text/vtt" rel="captions"/>
      <podcast:chapters url="https://example.org/2.json" type="application/json+chapters"/>
      <podcast:soundbite startTime="73.5" duration="60">The big one</podcast:soundbite>
      <podcast:person role="guest">Keeper of the light</podcast:person>
      <podcast:episode display="Two and a half">2.5</podcast:episode>
      <podcast:alternateEnclosure type="audio/opus" bitrate="96000.5"><podcast:source uri="https://example.org/2.opus"/></podcast:alternateEnclosure>
      <media:title>Foghorns</media:title>
      <media:group>
        <media:thumbnail url="https://example.org/2.jpg" width="640"/>
        <media:content url="https://example.org/2-small.mp4" height="360"/>
        <media:content url="https://example.org/2-large.mp4" height="1080" isDefault="true"><media:title>Foghorns in HD</media:title></media:content>
      </media:group>
    </item>
    <item>
      <title>1. Gulls</title>
      <enclosure url="https://example.org/1.mp3" length="2048" type="audio/mpeg"/>
      <itunes:episode>one</itunes:episode>
      <itunes:explicit>sometimes</itunes:explicit>
      <podcast:episode>NaN</podcast:episode>
    </item>
  </channel>
</rss>
