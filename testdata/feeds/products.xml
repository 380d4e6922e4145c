<?xml version="1.0"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel><title>Chandlery</title>
<item>
  <g:id>R-10</g:id><title>Rope, 10 m</title><g:price>12.00 EUR</g:price>
  <g:shipping><g:country>NO</g:country><g:price>4.00 EUR</g:price></g:shipping>
  <category>Rope</category><category>Deck</category>
</item>
<item><g:id>A-5</g:id><title>Anchor</title><g:price>80.00 EUR</g:price></item>
<item>
  <g:id>B-1</g:id><title>Bucket</title><g:price>6.50 EUR</g:price>
  <g:shipping><g:country>NO</g:country><g:price>4.00 EUR</g:price></g:shipping>
</item>
</channel></rss>
