/** A parsed record, whatever its notation was. */
package io.tapline.format.tree;
