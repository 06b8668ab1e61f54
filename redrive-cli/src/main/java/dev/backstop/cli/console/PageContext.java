package dev.backstop.cli.console;

/**
 * What every page needs to know about its reader.
 *
 * @param notice the result of the change just made; empty if there is none
 */
record PageContext(String csrf, String operator, boolean readOnly, String notice) {}
