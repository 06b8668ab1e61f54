/**
 * Real servers for tests and local work, started from Maven artifacts with no Docker.
 *
 * <p>Each listens on 127.0.0.1 alone, asks for no credentials, and is removed with its data when it
 * is closed or the JVM exits.
 */
@NullMarked
package dev.backstop.testkit;

import org.jspecify.annotations.NullMarked;
