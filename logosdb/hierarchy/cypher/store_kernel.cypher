// Join each page to its parent, and give it its interval: an ancestor's holds its descendants'.
UNWIND $rows AS r
MATCH (b:LogosPage {id: r.id})
SET b.level = r.level, b.kernel_pre = r.pre, b.kernel_post = r.post, b.kernel_order = r.link
WITH b, r
WHERE r.parent IS NOT NULL
MATCH (a:LogosPage {id: r.parent})
CREATE (a)-[:PARENT_OF {order: r.order}]->(b)
