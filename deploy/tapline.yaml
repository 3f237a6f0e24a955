# The job's settings under Docker Compose. After a change: docker compose restart jobmanager
kafka:
  servers: kafka:19092
groups:
  - match: '{machine}/*'
