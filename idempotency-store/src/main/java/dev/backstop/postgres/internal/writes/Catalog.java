package dev.backstop.postgres.internal.writes;

import dev.backstop.spi.Write;
import java.util.List;
import java.util.Set;

/** What the database declares that could join one message's writes to another's. */
public final class Catalog {
  final String version;
  final DeferredConstraints constraints;
  final UserCode code;
  final Set<UserCode.Link> links;
  final List<Write> liftLockTimeout;

  Catalog(
      String version,
      DeferredConstraints constraints,
      UserCode code,
      Set<UserCode.Link> links,
      List<Write> liftLockTimeout) {
    this.version = version;
    this.constraints = constraints;
    this.code = code;
    this.links = links;
    this.liftLockTimeout = liftLockTimeout;
  }
}
