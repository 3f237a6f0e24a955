# For the Flink Kubernetes operator, in a release that knows Flink 2.3, whose Helm chart creates the service account.
# Set the image (twice), kafka.servers and a storage class that offers ReadWriteMany.
apiVersion: v1
kind: ConfigMap
metadata:
  name: tapline
data:
  tapline.yaml: |
    kafka:
      servers: kafka:9092
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tapline-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: tapline
spec:
  image: tapline:0.2.0
  flinkVersion: v2_3
  serviceAccount: flink
  flinkConfiguration:
    high-availability.type: kubernetes
    high-availability.storageDir: file:///state/ha
    state.backend.type: rocksdb
    execution.checkpointing.interval: 10s
    execution.checkpointing.incremental: "true"
    execution.checkpointing.dir: file:///state/checkpoints
    execution.checkpointing.savepoint-dir: file:///state/savepoints
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    taskmanager.numberOfTaskSlots: "2"
    env.java.opts.taskmanager: --add-modules=jdk.incubator.vector
    metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prometheus.port: "9249"
  jobManager:
    replicas: 2
    resource:
      cpu: 0.5
      memory: 1536m
  taskManager:
    resource:
      cpu: 2
      memory: 4096m
  podTemplate:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9249"
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        fsGroup: 9999
      # Many ReadWriteMany volumes ignore fsGroup, and start out as root's. If yours belongs to
      # uid 9999 already, or your cluster allows no root, delete this container.
      initContainers:
        - name: own-state
          image: tapline:0.2.0
          command: [sh, -c, '[ "$(stat -c %u /state)" = 9999 ] || chown 9999:9999 /state']
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
              add: [CHOWN]
          volumeMounts:
            - name: state
              mountPath: /state
      containers:
        - name: flink-main-container
          # Secrets for ${NAME} in the settings.
          envFrom:
            - secretRef:
                name: tapline
                optional: true
          ports:
            - name: metrics
              containerPort: 9249
          volumeMounts:
            - name: state
              mountPath: /state
            - name: settings
              mountPath: /etc/tapline
      volumes:
        - name: state
          persistentVolumeClaim:
            claimName: tapline-state
        - name: settings
          configMap:
            name: tapline
  job:
    jarURI: local:///opt/flink/usrlib/tapline-job.jar
    entryClass: io.tapline.job.TaplineJob
    args: [--config, /etc/tapline/tapline.yaml]
    parallelism: 2
    upgradeMode: savepoint
