/** Output that is safe to show and easy to read: escaping, tables, JSON and CSV. */
@NullMarked
package dev.backstop.cli.text;

import org.jspecify.annotations.NullMarked;
