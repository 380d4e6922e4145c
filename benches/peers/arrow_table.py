"""usage: arrow_table.py FILE NAME,NAME...

Reads those children of each RSS item into an Arrow table with xml2arrow, on one thread.
"""

import json
import sys
import tempfile
from pathlib import Path

from xml2arrow import XmlToArrowParser

input_path = sys.argv[1]
names = sys.argv[2].split(",")
fields = [
    {
        "name": name,
        "xml_path": f"/rss/channel/item/{name}",
        "data_type": "Utf8",
        "nullable": True,
    }
    for name in names
]
table = {"name": "items", "xml_path": "/rss/channel", "levels": [], "fields": fields}
with tempfile.TemporaryDirectory() as directory:
    # JSON is valid YAML.
    config_path = Path(directory, "config.yaml")
    config = {"parser_options": {"strip_namespaces": False}, "tables": [table]}
    config_path.write_text(json.dumps(config))
    items = XmlToArrowParser(config_path).parse(input_path)["items"]
if any(column.null_count == len(column) for column in items.columns):
    sys.exit(f"one of the columns {names} has no value")
print(items.num_rows)
