/**
 * The definitions of the settings in a file, and the code that applies them, for Backstop's own
 * service and starter. It is not for applications, and may change in any release.
 */
@NullMarked
package dev.backstop.settings.spi;

import org.jspecify.annotations.NullMarked;
