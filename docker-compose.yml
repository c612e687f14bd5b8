# A Neo4j server for logosdb, reachable from this machine alone:
#
#     export NEO4J_PASSWORD=...   # at least 8 characters, and no slash
#     docker compose up --detach --wait
#     logosdb ingest examples/hotels --db bolt://127.0.0.1:7687
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7687:7687" # Bolt
      - "127.0.0.1:7474:7474" # Neo4j Browser
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of at least 8 characters}"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD-SHELL", 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#*/}" "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 10
      start_period: 30s

volumes:
  neo4j-data:
