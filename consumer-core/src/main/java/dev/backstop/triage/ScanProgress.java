package dev.backstop.triage;

/** Hears how far a search through payloads has come. Called on the thread that searches. */
@FunctionalInterface
public interface ScanProgress {
  /** Called after each batch, with the counts since this search began. */
  void scanned(long payloads, long matches);
}
