package dev.backstop.spi;

import dev.backstop.triage.Rehearsal;
import java.util.List;

/** A transaction in which one key's dead letters run one after another, and that never commits. */
public interface RehearsalTransaction extends OpenTransaction.Owner {
  /**
   * Does for one message all that a commit would, short of committing: it runs the remaining
   * writes, what a framework holds back, and the deferred checks.
   *
   * @return the rows that the message has written
   * @throws Exception what the commit would throw
   */
  List<Rehearsal.TableWrites> check(List<Write> writes) throws Exception;

  /** Whether to roll back now: someone waits for its locks, or it can take no other message. */
  boolean mustEnd();
}
