package dev.backstop.sqs;

import dev.backstop.OutgoingMessage;
import dev.backstop.spi.LastDenial;
import dev.backstop.spi.Sender;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * Sends in batches. On a FIFO queue a batch holds one message of a key, because SQS may take a
 * later entry after failing an earlier one.
 */
final class SqsSender implements Sender {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** Other faults of the sender, such as a denied KMS key, can be mended. */
  private static final Pattern REFUSAL =
      Pattern.compile(".*(InvalidMessageContents|InvalidParameterValue|InvalidAttribute).*");

  private static final Receipt SENT = new Receipt(Status.SENT, "");
  private static final Receipt NOT_TRIED =
      new Receipt(Status.FAILED, "not sent, because an earlier message failed or took too long");

  private final SqsQueue queue;
  private final int maxBytes;
  private final LastDenial denial = new LastDenial(TIMEOUT);

  SqsSender(SqsQueue queue, Map<QueueAttributeName, String> attributes) {
    this.queue = queue;
    String limit = attributes.get(QueueAttributeName.MAXIMUM_MESSAGE_SIZE);
    this.maxBytes = limit == null ? SqsEncoding.MAX_BYTES : Integer.parseInt(limit);
  }

  @Override
  public Optional<String> accessDenied() {
    return denial.reason();
  }

  @Override
  public Optional<String> objection(OutgoingMessage message) {
    return SqsEncoding.objection(message, maxBytes);
  }

  @Override
  public List<Receipt> send(List<OutgoingMessage> messages) {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    Receipt[] receipts = new Receipt[messages.size()];
    Map<Object, Deque<Integer>> byKey = new LinkedHashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      Optional<String> objection = objection(messages.get(i));
      receipts[i] = objection.map(why -> new Receipt(Status.REFUSED, why)).orElse(NOT_TRIED);
      if (objection.isEmpty()) {
        byte[] key = queue.fifo() ? messages.get(i).key() : null;
        Object lane = key == null ? i : ByteBuffer.wrap(key);
        byKey.computeIfAbsent(lane, unused -> new ArrayDeque<>()).add(i);
      }
    }
    Deque<Deque<Integer>> lanes = new ArrayDeque<>(byKey.values());
    while (!lanes.isEmpty() && System.nanoTime() - deadline < 0) {
      List<Deque<Integer>> batch = nextBatch(lanes, messages);
      List<Receipt> answers =
          call(batch.stream().map(lane -> messages.get(lane.getFirst())).toList());
      for (int i = 0; i < batch.size(); i++) {
        Deque<Integer> lane = batch.get(i);
        receipts[lane.removeFirst()] = answers.get(i);
        if (answers.get(i).status() != Status.FAILED && !lane.isEmpty()) {
          lanes.add(lane);
        }
      }
    }
    return List.of(receipts);
  }

  /** Takes the lanes whose first messages fit into one call. */
  private static List<Deque<Integer>> nextBatch(
      Deque<Deque<Integer>> lanes, List<OutgoingMessage> messages) {
    List<Deque<Integer>> batch = new ArrayList<>();
    long bytes = 0;
    while (!lanes.isEmpty() && batch.size() < SqsQueue.MAX_BATCH) {
      bytes += SqsEncoding.size(messages.get(lanes.getFirst().getFirst()));
      if (bytes > SqsEncoding.MAX_BYTES && !batch.isEmpty()) {
        break;
      }
      batch.add(lanes.removeFirst());
    }
    return batch;
  }

  private List<Receipt> call(List<OutgoingMessage> batch) {
    try {
      Map<Integer, BatchResultErrorEntry> failed =
          queue.send(
              batch.stream().map(message -> SqsEncoding.encode(message, queue.fifo())).toList());
      denial.clear();
      return IntStream.range(0, batch.size()).mapToObj(i -> receipt(failed.get(i))).toList();
    } catch (SdkException e) {
      String reason = queue.describe(e);
      if (SqsErrors.deniesAccess(e)) {
        denial.set(reason);
      }
      return Collections.nCopies(batch.size(), new Receipt(Status.FAILED, reason));
    }
  }

  private static Receipt receipt(@Nullable BatchResultErrorEntry error) {
    if (error == null) {
      return SENT;
    }
    boolean refused =
        Boolean.TRUE.equals(error.senderFault())
            && REFUSAL.matcher(String.valueOf(error.code())).matches();
    return new Receipt(
        refused ? Status.REFUSED : Status.FAILED, error.code() + ": " + error.message());
  }

  /** The client is the user's. */
  @Override
  public void close() {}
}
