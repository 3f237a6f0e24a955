/** Arguments, exit codes and terminal output. */
package io.tapline.cli;
