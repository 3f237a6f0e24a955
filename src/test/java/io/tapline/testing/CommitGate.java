package io.tapline.testing;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.utils.Utils;

/**
 * A loopback proxy for a broker that can swallow requests to end a transaction. That holds a job
 * exactly between a complete checkpoint and its commit.
 */
public final class CommitGate implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final int brokerPort;
  private final AtomicInteger swallowed = new AtomicInteger();
  private final AtomicInteger allowed = new AtomicInteger();
  private volatile boolean shut;
  private volatile boolean old;

  public CommitGate(int brokerPort) throws IOException {
    this.brokerPort = brokerPort;
    inBackground(() -> {
      while (true) {
        connect(server.accept());
      }
    });
  }

  /** What the broker must advertise. */
  public String address() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  public void shut() {
    shutAfter(0);
  }

  /** Lets so many more transactions end. */
  public void shutAfter(int commits) {
    allowed.set(commits);
    swallowed.set(0);
    shut = true;
  }

  /** Waits until a writer has tried to commit since the gate was shut. */
  public void awaitCommit() {
    Child.until("a commit", () -> swallowed.get() > 0);
  }

  public void open() {
    shut = false;
  }

  /** Makes the broker seem older than Kafka 3.0 to new connections, or no longer. */
  public void seemOld(boolean seemsOld) {
    old = seemsOld;
  }

  /** Edits a connection's first answer, in which the broker lists the requests that it knows. */
  private static void hideListTransactions(Socket broker, Socket client) throws IOException {
    DataInputStream in = new DataInputStream(broker.getInputStream());
    ByteBuffer answer = ByteBuffer.wrap(in.readNBytes(in.readInt()));
    int correlationId = answer.getInt();
    short version = ApiKeys.API_VERSIONS.latestVersion();
    var known = new ApiVersionsResponseData(new ByteBufferAccessor(answer), version);
    known.apiKeys().remove(known.apiKeys().find(ApiKeys.LIST_TRANSACTIONS.id));
    byte[] edited = Utils.toArray(MessageUtil.toByteBufferAccessor(known, version).buffer());
    DataOutputStream out = new DataOutputStream(client.getOutputStream());
    out.writeInt(Integer.BYTES + edited.length);
    out.writeInt(correlationId);
    out.write(edited);
  }

  private void connect(Socket client) {
    inBackground(() -> {
      try (client;
          Socket broker = new Socket(InetAddress.getLoopbackAddress(), brokerPort)) {
        client.setTcpNoDelay(true);
        broker.setTcpNoDelay(true);
        inBackground(() -> {
          try (client) {
            if (old) {
              hideListTransactions(broker, client);
            }
            broker.getInputStream().transferTo(client.getOutputStream());
          }
        });
        forwardRequests(
            new DataInputStream(client.getInputStream()),
            new DataOutputStream(broker.getOutputStream()));
      }
    });
  }

  private void forwardRequests(DataInputStream in, DataOutputStream out) throws IOException {
    while (true) {
      byte[] request = in.readNBytes(in.readInt());
      if (shut
          && request.length >= Short.BYTES
          && ByteBuffer.wrap(request).getShort() == ApiKeys.END_TXN.id
          && allowed.getAndDecrement() <= 0) {
        swallowed.incrementAndGet();
        // Hanging up makes the client try again, for as long as it has patience.
        return;
      }
      out.writeInt(request.length);
      out.write(request);
    }
  }

  private interface Pump {
    void run() throws IOException;
  }

  private static void inBackground(Pump pump) {
    Thread thread =
        new Thread(() -> {
          try {
            pump.run();
          } catch (IOException e) {
            // One side has hung up, which ends the connection.
          }
        });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
