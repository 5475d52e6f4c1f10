//
// A test that fails if the app crashes. The steps are at the end. It needs Android 8, UI Automator
// 2.3 and JUnit 4, in a module that does not run in the app's process, since it stops the app.
// Secrets, and REENACT_CLEAR_DATA=1 to clear the app's data first, are instrumentation arguments.
package reenact

import android.content.Intent
import android.graphics.Point
import android.graphics.Rect
import android.net.Uri
import android.os.SystemClock
import androidx.test.platform.app.InstrumentationRegistry
import androidx.test.uiautomator.By
import androidx.test.uiautomator.Direction
import androidx.test.uiautomator.StaleObjectException
import androidx.test.uiautomator.UiDevice
import androidx.test.uiautomator.UiObject2
import java.util.regex.Pattern
import org.junit.After
import org.junit.Assert.fail
import org.junit.Before
import org.junit.Test

/** The id and the label decide. The other fields choose among widgets that share both. */
data class Widget(
    val id: String = "",
    val label: String = "",
    val near: String = "",
    val kind: String = "",
    val within: String = "",
    val index: Int = 0,
    val across: Int = 50,
    val down: Int = 50,
    val pixels: String = ""
)

/** A step's widget is not on the screen, so nothing is known of the crash. */
class Missing(widget: Widget) : RuntimeException(widget.toString())

abstract class AppTest(private val app: String) {
    private val instrumentation = InstrumentationRegistry.getInstrumentation()
    private val device = UiDevice.getInstance(instrumentation)
    private val undo = mutableListOf<String>()
    private var since = ""
    private var earlier = 0

    @Before
    fun start() {
        since = shell("date +%s")
        earlier = crashes(log())
        val clear = InstrumentationRegistry.getArguments().getString("REENACT_CLEAR_DATA") == "1"
        if (clear) shell("pm clear $app")
        launch()
        try {
            prepare()
        } catch (missing: Missing) {
            // With its data kept, the app may well be logged in already.
            if (clear) throw missing else launch()
        }
    }

    @After
    fun restore() {
        undo.asReversed().forEach { shell(it) }
    }

    /** The set-up steps. */
    open fun prepare() {}

    private fun shell(command: String): String = device.executeShellCommand(command).trim()

    private fun log() = shell("logcat -b crash -b main -b system -d -T $since.000 AndroidRuntime:E DEBUG:F ActivityManager:E *:S")

    private fun crashes(log: String) = Regex("(Process: |>>> |ANR in )${Regex.escape(app)}[,:\\s]").findAll(log + "\n").count()

    private fun settle() {
        device.waitForIdle()
        val log = log()
        if (crashes(log) > earlier) fail("The app crashed\n$log")
    }

    private fun launch() {
        shell("am force-stop $app")
        // The flag clears the task, since a stop leaves another app's picker on top of it.
        resume("0x10208000")
    }

    private fun resume(flags: String = "0x10200000") {
        val launcher = shell("cmd package resolve-activity --brief $app").lines().last()
        shell("am start -W -a android.intent.action.MAIN -c android.intent.category.LAUNCHER -f $flags -n $launcher")
    }

    private fun idOf(node: UiObject2) = node.resourceName.orEmpty().substringAfter(":id/")

    private fun labels(node: UiObject2): List<String> {
        val own = listOf(node.hint, node.text, node.contentDescription).mapNotNull { it?.trim() }
        return own.filter { it.isNotEmpty() } + node.children.flatMap { labels(it) }
    }

    private fun find(widget: Widget): UiObject2? {
        val selector = By.enabled(true)
        if (widget.id.isNotEmpty()) selector.res(Pattern.compile("(.*:id/)?" + Pattern.quote(widget.id)))
        else if (widget.kind.isNotEmpty()) selector.clazz(widget.kind)
        val fits = device.findObjects(selector).filter { node ->
            val above = generateSequence(node.parent) { it.parent }
            (widget.label.isEmpty() || widget.label in labels(node)) &&
                (widget.near.isEmpty() || above.takeWhile { !it.isScrollable }.take(3).any { widget.near in labels(it) }) &&
                (widget.within.isEmpty() || above.any { idOf(it) == widget.within })
        }
        if (widget.label.isEmpty() && widget.near.isEmpty()) return fits.getOrNull(widget.index)
        // The smallest is the one that the label is drawn on.
        return fits.sortedBy { it.visibleBounds.width() * it.visibleBounds.height() }.firstOrNull()
    }

    /** Looks a few times for a late widget, then scrolls to it. */
    private fun locate(widget: Widget): UiObject2 {
        val ways = List<Direction?>(3) { null } + List(15) { Direction.DOWN } + List(30) { Direction.UP }
        for (way in ways) {
            settle()
            try {
                find(widget)?.let { return it }
                if (way == null) SystemClock.sleep(1000) else device.findObject(By.scrollable(true))?.scroll(way, 0.7f)
            } catch (stale: StaleObjectException) {
                continue
            }
        }
        throw Missing(widget)
    }

    private fun bounds(widget: Widget): Rect {
        if (widget.pixels.isEmpty()) return locate(widget).visibleBounds
        settle()
        return Rect.unflattenFromString(widget.pixels)!!
    }

    private fun point(widget: Widget, area: Rect = bounds(widget)) =
        Point(area.left + area.width() * widget.across / 100, area.top + area.height() * widget.down / 100)

    private fun node(widget: Widget): UiObject2 {
        if (widget.pixels.isEmpty()) return locate(widget)
        val at = point(widget)
        return device.findObjects(By.pkg(app)).lastOrNull { it.visibleBounds.contains(at.x, at.y) } ?: throw Missing(widget)
    }

    fun secret(name: String): String =
        InstrumentationRegistry.getArguments().getString(name) ?: error("pass the instrumentation argument $name")

    fun tap(widget: Widget) = point(widget).let { device.click(it.x, it.y) }

    fun longPress(widget: Widget) = point(widget).let { shell("input swipe ${it.x} ${it.y} ${it.x} ${it.y} 1000") }

    fun swipe(way: String, widget: Widget) {
        val area = bounds(widget)
        val at = point(widget, area)
        val dx = area.width() * (mapOf("left" to -35, "right" to 35)[way] ?: 0) / 100
        val dy = area.height() * (mapOf("up" to -35, "down" to 35)[way] ?: 0) / 100
        device.swipe(at.x - dx, at.y - dy, at.x + dx, at.y + dy, 100)
    }

    fun doubleTap(widget: Widget) {
        val at = point(widget)
        // Each takes about 10 ms, and unlike a click waits for nothing.
        device.swipe(at.x, at.y, at.x, at.y, 2)
        SystemClock.sleep(80)
        device.swipe(at.x, at.y, at.x, at.y, 2)
    }

    /** Between two places, each as percent across and down. */
    private fun drag(area: Rect, fromX: Int, fromY: Int, toX: Int, toY: Int) {
        fun x(percent: Int) = area.left + (area.width() - 1) * percent / 100
        fun y(percent: Int) = area.top + (area.height() - 1) * percent / 100
        device.swipe(x(fromX), y(fromY), x(toX), y(toY), 100)
    }

    fun slide(percent: Int, widget: Widget) {
        val area = bounds(widget)
        val start = if (percent < 50) 75 else 25
        if (area.height() > area.width()) drag(area, 50, 100 - start, 50, 100 - percent) else drag(area, start, 50, percent, 50)
    }

    fun edgeSwipe(way: String) {
        settle()
        val x = mapOf("left" to -1, "right" to 1)[way] ?: 0
        val y = mapOf("up" to -1, "down" to 1)[way] ?: 0
        drag(Rect(0, 0, device.displayWidth, device.displayHeight), 50 - 50 * x, 50 - 50 * y, 50 + 17 * x, 50 + 17 * y)
    }

    fun zoomIn(widget: Widget) = node(widget).pinchOpen(0.6f)

    fun zoomOut(widget: Widget) = node(widget).pinchClose(0.6f)

    fun typeText(text: String, widget: Widget) {
        val field = node(widget)
        field.click()
        field.text = text
        settle()
        val keyboard = shell("dumpsys input_method")
        if ("mInputShown=true" in keyboard && "mIsInputViewShown=false" !in keyboard) device.pressBack()
    }

    fun pick(value: String, widget: Widget) {
        typeText(value, widget)
        press(61)
    }

    fun pause(milliseconds: Long) = SystemClock.sleep(milliseconds)

    fun relaunch(clear: Boolean) {
        settle()
        if (clear && InstrumentationRegistry.getArguments().getString("REENACT_CLEAR_DATA") == "1") shell("pm clear $app")
        launch()
    }

    /** Only the Settings app can switch this option. */
    fun finishActivities(on: Boolean) =
        check((shell("settings get global always_finish_activities") == "1") == on) { "switch \"Don't keep activities\" in the developer options" }

    fun press(key: Int) {
        settle()
        device.pressKeyCode(key)
    }

    fun landscape(on: Boolean) {
        settle()
        for (name in listOf("accelerometer_rotation", "user_rotation")) {
            undo += "settings put system $name " + shell("settings get system $name")
        }
        if (on) device.setOrientationLandscape() else device.setOrientationPortrait()
    }

    fun darkMode(on: Boolean) {
        settle()
        undo += "cmd uimode night " + shell("cmd uimode night").substringAfterLast(' ')
        shell("cmd uimode night " + if (on) "yes" else "no")
    }

    fun offline(on: Boolean) {
        settle()
        // With several SIMs, the key ends in the number of the one for data.
        val ofSim = "mobile_data" + shell("settings get global multi_sim_data_call")
        val data = if (shell("settings get global $ofSim") == "null") "mobile_data" else ofSim
        for ((radio, setting) in listOf("wifi" to "wifi_on", "data" to data)) {
            undo += "svc $radio " + if (shell("settings get global $setting") == "0") "disable" else "enable"
            shell("svc $radio " + if (on) "disable" else "enable")
        }
    }

    private fun whileAway(work: () -> Unit) {
        press(3)
        SystemClock.sleep(2000)
        work()
        resume()
    }

    fun background() = whileAway {}

    fun processDeath() = whileAway { shell("am kill $app") }

    fun denyPermissions() = whileAway {
        val runtime = shell("dumpsys package $app").substringAfter("runtime permissions:", "")
        for (granted in Regex("([\\w.]+): granted=true").findAll(runtime)) {
            shell("pm revoke $app ${granted.groupValues[1]}")
            undo += "pm grant $app ${granted.groupValues[1]}"
        }
    }

    fun openLink(url: String) {
        settle()
        val intent = Intent(Intent.ACTION_VIEW, Uri.parse(url)).setPackage(app)
        instrumentation.context.startActivity(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK))
    }

    fun expectNoCrash() {
        // The system reports an app that does not respond only once a key has waited for five seconds.
        SystemClock.sleep(1000)
        shell("input keyevent 0")
        repeat(8) {
            SystemClock.sleep(1000)
            settle()
        }
    }
}
