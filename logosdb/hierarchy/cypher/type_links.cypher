// A link takes the first type that fits. A Url's state is one of the types that come before
// `inside`: nonweb, broken, outside, resource, unvisited.
UNWIND $ids AS id
MATCH (a:LogosPage {id: id})
MATCH (a)-[l:LINKS_TO]->(b)
WHERE l.first IS NOT NULL
WITH l, CASE
    WHEN b:LogosUrl THEN b.state
    WHEN a.id = b.id THEN 'inside'
    WHEN a.level IS NULL THEN 'orphan'
    WHEN b.kernel_pre < a.kernel_pre AND a.kernel_post < b.kernel_post THEN 'up'
    WHEN a.kernel_pre < b.kernel_pre AND b.kernel_post < a.kernel_post THEN
        CASE WHEN l.order = b.kernel_order AND b.level = a.level + 1 THEN 'kernel' ELSE 'down' END
    ELSE 'across'
END AS derived
WHERE l.type <> derived
SET l.type = derived
