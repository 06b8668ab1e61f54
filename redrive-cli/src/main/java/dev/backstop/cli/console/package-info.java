/** The web console: server-rendered pages over the triage API. No type here is API. */
@NullMarked
package dev.backstop.cli.console;

import org.jspecify.annotations.NullMarked;
