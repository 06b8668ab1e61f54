package dev.backstop.cli.text;

/** What commands and pages alike say of the messages that a change may miss, or has missed. */
public final class Cautions {
  /** For before parked messages are given up or erased. */
  public static final String MAY_RUN_FIRST =
      "Parked messages that an instance has taken already may run first, and are then applied. To"
          + " prevent that for all but those which are running, pause the consumer beforehand.";

  private Cautions() {}

  /** For before an erasure by a field. */
  public static String notJson(long messages) {
    return HumanFormat.count(messages, "message")
        + " could not be read as JSON, and may hold the data too. Select those by key or id.";
  }

  /** For after fewer were given up than were shown. */
  public static String ranMeanwhile(long messages) {
    return HumanFormat.number(messages) + " ran or ended meanwhile, and may have been applied.";
  }

  /** For after an erasure that took fewer than it showed. */
  public static String incompleteErasure(long erased, long shown) {
    return ("The erasure is incomplete: %s of the %s shown ran or changed meanwhile, and were not"
            + " erased. Check whether they were applied, and erase again for any that are still stored.")
        .formatted(HumanFormat.number(shown - erased), HumanFormat.number(shown));
  }
}
