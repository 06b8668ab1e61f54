/** The check behind {@code bin/upgrade-check}. */
@NullMarked
package dev.backstop.hosts.upgrade;

import org.jspecify.annotations.NullMarked;
