package dev.backstop.postgres.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Ciphertexts;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A temporary file of edits, so that any number fit a small heap. Only its owner can read it, it
 * ends with the process, and its payloads are encrypted if the store has a cipher.
 */
final class EditFile implements Closeable {
  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  private static final int BATCH = 1000;

  private static final int BATCH_BYTES = 4 << 20;
  private static final int SHA_256_BYTES = 32;
  private static final int NO_CONSUMER = 0;

  private final ConsumerCodec codec;
  private final SeekableByteChannel file;
  private final DataOutputStream out;
  private long count;

  /** An edit, and the {@link Fingerprint#hashes hash} of its dead letter when it was made. */
  record Entry(PayloadEdit edit, long state) {}

  EditFile(Ciphertexts ciphertexts) throws IOException {
    this.codec = new ConsumerCodec(ciphertexts, NO_CONSUMER).writing(ciphertexts.hasCipher());
    this.file =
        Files.newByteChannel(
            Files.createTempFile("backstop-edits-", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    this.out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
  }

  void add(Entry entry) throws IOException {
    byte[] stored = requireNonNull(codecOf(entry.edit.id()).encodeEdit(entry.edit.payload()));
    out.writeLong(entry.edit.id());
    out.writeLong(entry.state);
    out.write(requireNonNull(entry.edit.sha256Before()));
    out.writeInt(stored.length);
    out.write(stored);
    count++;
  }

  long count() {
    return count;
  }

  /** Reads it from the start. Nothing may be added afterwards. */
  void forEachBatch(Consumer<List<Entry>> action) throws IOException {
    out.flush();
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
    List<Entry> batch = new ArrayList<>();
    long bytes = 0;
    for (long read = 1; read <= count; read++) {
      long id = in.readLong();
      long state = in.readLong();
      byte[] before = in.readNBytes(SHA_256_BYTES);
      byte[] payload = requireNonNull(codecOf(id).decodeEdit(in.readNBytes(in.readInt())));
      batch.add(new Entry(new PayloadEdit(id, before, payload), state));
      bytes += payload.length;
      if (read == count || batch.size() == BATCH || bytes >= BATCH_BYTES) {
        action.accept(batch);
        batch = new ArrayList<>();
        bytes = 0;
      }
    }
  }

  private ColumnCodec codecOf(long id) {
    return codec.message(new UUID(0, id));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
