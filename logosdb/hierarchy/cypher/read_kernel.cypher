// All that the types of links between pages depend on.
UNWIND $ids AS id
MATCH (p:LogosPage {id: id})
WHERE p.level IS NOT NULL
RETURN id, p.level AS level, p.kernel_pre AS pre, p.kernel_post AS post, p.kernel_order AS link
