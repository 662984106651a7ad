"""Builds records, sends them through JSON, indexes and sorts them."""
import json

total = 0
for round_number in range(3):
    records = [{"id": n, "name": f"item {n * 7919 % 100003}", "tags": [str(n % 13)] * (n % 5),
                "text": "word " * (n % 200)} for n in range(50000)]
    copies = json.loads(json.dumps(records))
    index: dict[str, list[int]] = {}
    for record in sorted(copies, key=lambda record: str(record["name"])):
        index.setdefault(record["name"][:8], []).append(len(record["text"].split()))
    total += sum(sum(lengths) for lengths in index.values())
print(total)
