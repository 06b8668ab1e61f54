package dev.backstop.postgres.internal.writes;

/** What the database declares that could join one message's writes to another's. */
public final class Catalog {
  final String version;
  final DeferredConstraints constraints;
  final UserCode code;

  Catalog(String version, DeferredConstraints constraints, UserCode code) {
    this.version = version;
    this.constraints = constraints;
    this.code = code;
  }
}
