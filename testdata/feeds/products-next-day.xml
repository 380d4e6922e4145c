<?xml version="1.0"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel><title>Chandlery</title>
<item>
  <g:id>R-10</g:id><title>Rope, 10 m</title><g:price>12.00 EUR</g:price>
  <g:shipping><g:country>NO</g:country><g:price>4.00 EUR</g:price></g:shipping>
  <category>Rope</category><category>Deck</category>
</item>
<item><g:id>A-5</g:id><title>Anchor</title><g:price>72.00 EUR</g:price></item>
<item>
  <g:id>C-2</g:id><title>Cleat</title><g:price>9.00 EUR</g:price>
  <g:shipping><g:country>NO</g:country><g:price>4.00 EUR</g:price></g:shipping>
  <g:shipping><g:country>US</g:country><g:region>MA</g:region><g:price>11.00 EUR</g:price></g:shipping>
</item>
</channel></rss>
