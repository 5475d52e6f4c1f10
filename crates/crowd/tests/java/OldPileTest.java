package org.example.pile;

import java.io.IOException;
import org.junit.Assert;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.ExpectedException;

public class OldPileTest {
    @Rule public ExpectedException thrown = ExpectedException.none();

    @Test(expected = IllegalStateException.class)
    public void byAnnotation() {
        new Pile().peek();
    }

    @Test(timeout = 10, expected = IllegalStateException.class)
    public void byAnnotationWithTimeout() {
        new Pile().peek();
    }

    @Test
    public void byRule() {
        thrown.expect(IllegalStateException.class);
        thrown.expectMessage("empty");
        new Pile().peek();
    }

    @Test
    public void byFail() {
        try {
            Pile pile = new Pile();
            pile.load();
            Assert.fail();
        } catch (IOException other) {
            Assert.fail("not this one");
        } catch (IllegalStateException expected) {
            Assert.assertEquals("empty", expected.getMessage());
        }
    }

    @Test
    public void byAssertThrows() {
        Assert.assertThrows("why", IllegalStateException.class, () -> new Pile().load());
        Assert.assertThrows(IllegalStateException.class, new Pile()::load);
    }
}
