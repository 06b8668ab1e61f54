package dev.backstop.benchmarks.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * What every contender parses. An event follows from its number alone.
 *
 * @param number its place in the stream, by which loss, duplicates and order are checked
 * @param account its ordering key
 */
public record LedgerEvent(
    String id, long number, int account, long cents, String currency, String memo) {
  /** The size of each event as JSON. */
  public static final int BYTES = 200;

  private static final ObjectReader READER = new ObjectMapper().readerFor(LedgerEvent.class);

  /** The account of an event, drawn evenly from so many. */
  public static int accountOf(long number, int accounts) {
    return new SplittableRandom(~number).nextInt(accounts);
  }

  /** The amount of an event. */
  public static long centsOf(long number) {
    return parse(json(number, 1)).cents();
  }

  /** An event as JSON. */
  public static byte[] json(long number, int accounts) {
    SplittableRandom random = new SplittableRandom(number);
    StringBuilder json =
        new StringBuilder(BYTES)
            .append("{\"id\":\"")
            .append(new UUID(random.nextLong(), random.nextLong()))
            .append("\",\"number\":")
            .append(number)
            .append(",\"account\":")
            .append(accountOf(number, accounts))
            .append(",\"cents\":")
            .append(random.nextInt(100_000))
            .append(",\"currency\":\"EUR\",\"memo\":\"");
    while (json.length() < BYTES - 2) {
      json.append((char) ('a' + random.nextInt(26)));
    }
    return json.append("\"}").toString().getBytes(UTF_8);
  }

  /** Reads an event's JSON. */
  public static LedgerEvent parse(byte[] json) {
    try {
      return READER.readValue(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
