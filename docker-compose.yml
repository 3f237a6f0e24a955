# Kafka, a Flink cluster running Tapline, and simulated sensors: docker compose up --build
name: tapline

x-flink: &flink
  build:
    context: .
    dockerfile: deploy/Dockerfile
    target: job
  restart: unless-stopped
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      jobmanager.memory.process.size: 1g
      taskmanager.memory.process.size: 2g
      taskmanager.numberOfTaskSlots: 2
      env.java.opts.taskmanager: --add-modules=jdk.incubator.vector
      parallelism.default: 2
      heartbeat.interval: 2s
      heartbeat.timeout: 20s
      state.backend.type: rocksdb
      execution.checkpointing.incremental: true
      execution.checkpointing.dir: file:///state/checkpoints
      execution.checkpointing.create-subdir: false
      execution.checkpointing.savepoint-dir: file:///state/savepoints
      metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
      metrics.reporter.prometheus.port: 9249
  volumes:
    - state:/state
    - ./deploy/tapline.yaml:/etc/tapline/tapline.yaml:ro

x-cli: &cli
  build:
    context: .
    dockerfile: deploy/Dockerfile
    target: cli
  restart: unless-stopped
  depends_on:
    kafka:
      condition: service_healthy

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LISTENERS: HOST://:9092,CONTROLLER://localhost:9093,INTERNAL://:19092
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      start_period: 60s

  jobmanager:
    <<: *flink
    command: [/opt/tapline/resume-job.sh, /state, --config, /etc/tapline/tapline.yaml]
    ports:
      - 127.0.0.1:8081:8081
      - 127.0.0.1:9249:9249
    depends_on:
      kafka:
        condition: service_healthy
    healthcheck:
      test: [CMD-SHELL, "wget -qO- http://localhost:8081/jobs/overview | grep -q '\"state\":\"RUNNING\"'"]
      interval: 10s
      start_period: 90s

  taskmanager:
    <<: *flink
    command: [taskmanager]
    ports:
      - 127.0.0.1:9250:9249
    depends_on:
      - jobmanager
    healthcheck:
      test: [CMD-SHELL, "wget -qO- http://localhost:9249 | grep -q tapline_samples"]
      interval: 10s
      start_period: 90s

  simulator:
    <<: *cli
    command: [simulate, --set, "kafka.servers=kafka:19092"]

  watch:
    <<: *cli
    command: [watch, --bind, 0.0.0.0, --config, /etc/tapline/tapline.yaml]
    ports:
      - 127.0.0.1:8090:8090
    volumes:
      - ./deploy/tapline.yaml:/etc/tapline/tapline.yaml:ro

volumes:
  kafka:
  state:
