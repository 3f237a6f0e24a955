/** Binary blocks of samples. */
package io.tapline.format.binary;
