package io.tapline.cluster;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapline.local.StoredSnapshot;
import io.tapline.testing.Child;
import io.tapline.testing.FlinkJars;
import io.tapline.testing.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Flink session cluster of separate JVMs, with ZooKeeper for high availability. Its class path
 * has Flink alone, so all else must come from the job jar.
 */
final class ProcessCluster implements AutoCloseable {
  /** Flink can end a TaskManager as it frees the buffers of a connection to one that was killed. */
  private static final Pattern FATAL_CLEAN_UP =
      Pattern.compile("FATAL - exception in exception handler.*(\\R.*){3}BufferManager\\.recycle");

  private final Path folder;
  private final String classPath;
  private final int restPort = Child.freePort();
  private final Child zooKeeper;
  private Child jobManager;
  private final List<Child> taskManagers = new ArrayList<>();

  ProcessCluster(Path folder) throws IOException {
    this.folder = folder;
    classPath = FlinkJars.classPath();
    int zooKeeperPort = Child.freePort();
    Files.writeString(
        folder.resolve("zoo.cfg"),
        "dataDir=zookeeper\ntickTime=500\nclientPortAddress=127.0.0.1\nadmin.enableServer=false\nclientPort="
            + zooKeeperPort);
    Files.writeString(folder.resolve("config.yaml"), configuration(zooKeeperPort));
    Files.writeString(
        folder.resolve("log4j2.properties"),
        "rootLogger = info, err\nappender.0.type = Console\nappender.0.name = err\nappender.0.target = SYSTEM_ERR\nappender.0.layout.type = PatternLayout\nappender.0.layout.pattern = %d %p %c{1} %m%n");
    zooKeeper =
        java(
            "org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain",
            "zoo.cfg");
    jobManager = startJobManager();
    taskManagers.addAll(List.of(startTaskManager(), startTaskManager()));
    Child.until(
        "two TaskManagers",
        () -> Http.json(restPort, "/overview").path("taskmanagers").asInt() == 2);
  }

  /** Runs {@code flink run} and returns the job's id. */
  String submit(List<String> flinkOptions, List<String> settings) {
    Matcher id =
        Pattern.compile("JobID (\\w+)").matcher(flinkRun(flinkOptions, settings).exits(0).out());
    if (!id.find()) {
      throw new AssertionError("flink run printed no job id");
    }
    return id.group(1);
  }

  Child flinkRun(List<String> flinkOptions, List<String> settings) {
    List<String> arguments = new ArrayList<>(List.of("run", "--detached"));
    arguments.addAll(flinkOptions);
    arguments.add(Child.RELEASE.resolve("tapline-job.jar").toString());
    settings.forEach(setting -> arguments.addAll(List.of("--set", setting)));
    return flink(arguments.toArray(String[]::new));
  }

  /** Runs {@code flink stop} and returns the savepoint. */
  String stop(String job) {
    return savepointBy("stop", job);
  }

  /** Runs {@code flink savepoint}, which leaves the job running, and returns the savepoint. */
  String savepoint(String job) {
    return savepointBy("savepoint", job);
  }

  private String savepointBy(String command, String job) {
    awaitRunning(job);
    String out = flink(command, job).exits(0).out();
    return out.substring(out.indexOf("Path: ") + "Path: ".length())
        .lines()
        .findFirst()
        .orElseThrow();
  }

  /** Cancels a job, and returns the checkpoint that it leaves. */
  String cancel(String job) throws IOException {
    flink("cancel", job).exits(0);
    Child.until("the job's end", () -> job(job, "").path("state").asText().equals("CANCELED"));
    return StoredSnapshot.newestIn(folder.resolve("checkpoints").resolve(job))
        .orElseThrow()
        .path()
        .toString();
  }

  /** Waits for a job to fail for good, and returns its errors. */
  String awaitFailure(String job) {
    Child.until("its failure", () -> job(job, "").path("state").asText().equals("FAILED"));
    return job(job, "/exceptions").toString();
  }

  JsonNode job(String id, String part) {
    return Http.json(restPort, "/jobs/" + id + part);
  }

  void awaitRunning(String id) {
    Child.until(
        "every task to run",
        () -> {
          JsonNode vertices = job(id, "").path("vertices");
          return !vertices.isEmpty()
              && vertices
                  .valueStream()
                  .allMatch(
                      vertex -> vertex.at("/tasks/RUNNING").equals(vertex.get("parallelism")));
        });
  }

  synchronized void killTaskManager(int index) {
    taskManagers.get(index).kill();
  }

  synchronized void restartTaskManager(int index) {
    taskManagers.set(index, startTaskManager()).close();
  }

  void killAndRestartJobManager() {
    jobManager.kill();
    jobManager = startJobManager();
  }

  /** What the living TaskManagers have logged. */
  synchronized String taskManagerLogs() {
    return taskManagers.stream().map(Child::err).collect(joining());
  }

  private Child startJobManager() {
    return java(
        "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
        "--configDir",
        ".");
  }

  private Child startTaskManager() {
    Child started =
        java("org.apache.flink.runtime.taskexecutor.TaskManagerRunner", "--configDir", ".");
    var _ = started.handle().onExit().thenRunAsync(() -> supervise(started));
    return started;
  }

  /**
   * A real cluster restarts any TaskManager. Here, one that the job brings down must fail a test.
   */
  private synchronized void supervise(Child ended) {
    if (taskManagers.contains(ended) && FATAL_CLEAN_UP.matcher(ended.err()).find()) {
      restartTaskManager(taskManagers.indexOf(ended));
    }
  }

  private Child flink(String... arguments) {
    return java("org.apache.flink.client.cli.CliFrontend", arguments);
  }

  private Child java(String mainClass, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(Child.JAVA, "@" + Child.RELEASE.resolve("lib/jvm.options"), "-Xmx768m"));
    if (!mainClass.endsWith("TaskManagerRunner")) {
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + folder,
            "-Dlog4j2.configurationFile=log4j2.properties",
            "-cp",
            classPath,
            mainClass));
    command.addAll(List.of(arguments));
    return new Child(folder, Map.of("FLINK_CONF_DIR", folder.toString()), command);
  }

  /** The short timeouts only make failures known sooner. */
  private String configuration(int zooKeeperPort) {
    return """
    jobmanager.rpc.address: 127.0.0.1
    jobmanager.bind-host: 127.0.0.1
    taskmanager.host: 127.0.0.1
    taskmanager.bind-host: 127.0.0.1
    rest.address: 127.0.0.1
    rest.bind-address: 127.0.0.1
    rest.port: %1$d
    web.refresh-interval: 100
    high-availability.type: zookeeper
    high-availability.zookeeper.quorum: 127.0.0.1:%2$d
    high-availability.zookeeper.client.session-timeout: 6s
    high-availability.storageDir: file://%3$s/ha
    heartbeat.interval: 500ms
    heartbeat.timeout: 10s
    restart-strategy.exponential-delay.max-backoff: 2s
    execution.checkpointing.dir: file://%3$s/checkpoints
    execution.checkpointing.savepoint-dir: file://%3$s/savepoints
    taskmanager.numberOfTaskSlots: 1
    taskmanager.cpu.cores: 1
    taskmanager.memory.task.heap.size: 512m
    taskmanager.memory.task.off-heap.size: 0m
    taskmanager.memory.framework.heap.size: 128m
    taskmanager.memory.framework.off-heap.size: 128m
    taskmanager.memory.managed.size: 128m
    taskmanager.memory.network.min: 64m
    taskmanager.memory.network.max: 64m
    taskmanager.memory.jvm-metaspace.size: 256m
    taskmanager.memory.jvm-overhead.min: 192m
    taskmanager.memory.jvm-overhead.max: 192m
    """
        .formatted(restPort, zooKeeperPort, folder);
  }

  @Override
  public synchronized void close() {
    taskManagers.forEach(Child::close);
    taskManagers.clear();
    jobManager.close();
    zooKeeper.close();
  }
}
