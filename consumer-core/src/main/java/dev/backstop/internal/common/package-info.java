/** What all parts of a running consumer share: settings, threads, meters and the store's health. */
@NullMarked
package dev.backstop.internal.common;

import org.jspecify.annotations.NullMarked;
