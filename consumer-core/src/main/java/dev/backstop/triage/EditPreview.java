package dev.backstop.triage;

import java.util.List;

/**
 * The new payloads that a {@link PayloadEditor} made, kept in a temporary file until {@link
 * Operator#edit(EditPreview, String)} stores exactly those. Close it to delete the file. Not
 * thread-safe.
 */
public interface EditPreview extends AutoCloseable {
  /** How many dead letters would get a new payload. */
  long count();

  /** How many more matched and would be left: tombstones, and those that the editor left alone. */
  long unchanged();

  /** The first few of the changes. */
  List<Example> examples();

  /** Equal for two previews that make the same changes, which a web form can compare. */
  String fingerprint();

  @Override
  void close();

  /** One dead letter's payload, before and after. */
  @SuppressWarnings("ArrayRecordComponent") // each result has arrays of its own
  record Example(long id, byte[] before, byte[] after) {}
}
