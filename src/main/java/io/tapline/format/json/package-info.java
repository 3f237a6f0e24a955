/** JSON text. */
package io.tapline.format.json;
