// Forget the kernel of some pages, before deriving it again.
UNWIND $ids AS id
MATCH (p:LogosPage {id: id})
SET p.depth = null, p.level = null, p.kernel_pre = null, p.kernel_post = null, p.kernel_order = null
WITH p
MATCH (p)-[k:PARENT_OF]->(:LogosPage)
WHERE k.order IS NOT NULL
DELETE k
