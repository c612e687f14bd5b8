// One level of the breadth-first search. $frontier holds {id, rank}, in the order found.
// The least (rank, order) is the link that a first-in, first-out search would meet first.
UNWIND $frontier AS f
MATCH (a:LogosPage {id: f.id})
MATCH (a)-[l:LINKS_TO]->(b:LogosPage)
WHERE l.first AND b.depth IS NULL
WITH b, min(f.rank * $stride + l.order) AS first
SET b.depth = $depth
RETURN b.id AS id, first
ORDER BY first
