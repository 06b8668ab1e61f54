package dev.backstop.triage;

import dev.backstop.WhenOvertaken;
import dev.backstop.spi.Labels;

/** What the audit trail records: a change, or that someone has read payloads. */
public enum Action {
  /** {@link Operator#confirm}. */
  REDRIVE,
  /** {@link Operator#cancel}. */
  CANCEL,
  /** A redrive stopped itself. */
  STOP,
  /** {@link Operator#markFixed}, or a rehearsal that passed. */
  MARK_FIXED,
  /** {@link Operator#approve}. */
  APPROVE,
  /** {@link Operator#liftCap}. */
  LIFT_CAP,
  /**
   * {@link Operator#resolveHappened} or {@link Operator#resolveNotHappened}, or {@code lookUpStep}.
   */
  RESOLVE,
  /** {@link Operator#edit}. */
  EDIT,
  /** {@link Operator#discard}, or {@link WhenOvertaken#DISCARD}. */
  DISCARD,
  /** {@link Operator#erase} or {@link Operator#eraseParked}. */
  ERASE,
  /** {@link Operator#retrySetAside}. */
  OUTBOX_RETRY,
  /** {@link Operator#dropSetAside}. */
  OUTBOX_DROP,
  /** {@link Operator#pause}. */
  PAUSE,
  /** {@link Operator#resume}. */
  RESUME,
  /**
   * {@link Operator#importFile} or {@link Operator#importFrom}, or the repair of missing records.
   */
  IMPORT,
  /** {@link Operator#withdrawFix}, or a canary that failed. */
  WITHDRAW_FIX,
  /** {@link Operator#retry}. */
  RETRY,
  /** {@link Operator#giveUp}. */
  GIVE_UP,
  /** {@link Operator#rename}. */
  RENAME,
  /** {@link Operator#retire}. */
  RETIRE,
  /** {@link Operator#recordViewing}. */
  VIEW,
  /** {@link Operator#export} or {@link Operator#exportParked}. */
  EXPORT,
  /** {@link Operator#rehearse}, or {@code autoRedrive}. */
  REHEARSE,
  /** {@link Operator#reconcile}. */
  RECONCILE,
  /** {@link Operator#confirm} of a {@link ReprocessPlan}. */
  REPROCESS,
  /** What was stored was encrypted under the current key. */
  ENCRYPT,
  /** What was stored was put in clear, or its key was given up as lost. */
  DECRYPT,
  /** {@link Operator#recordSearch}. */
  SEARCH;

  /** The spelling used in SQL and the CLI, such as {@code mark-fixed}. */
  public String label() {
    return Labels.of(this);
  }

  /**
   * The action with this label.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Action ofLabel(String label) {
    return Labels.parse(Action.class, "action", label);
  }
}
