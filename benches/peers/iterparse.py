"""usage: iterparse.py FILE NAME,NAME...     Prints those children of each item as CSV, in constant memory, with lxml."""

import csv
import sys

from lxml import etree

out, tags = csv.writer(sys.stdout), None
for _, item in etree.iterparse(sys.argv[1], tag="item"):
    names = (name.rpartition(":") for name in sys.argv[2].split(","))
    tags = tags or [f"{{{item.nsmap[prefix]}}}{local}" if prefix else local for prefix, _, local in names]
    out.writerow([item.findtext(tag) for tag in tags])
    item.clear()
    while item.getprevious() is not None:
        del item.getparent()[0]
