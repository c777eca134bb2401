"""The columns of the exported tables: their order, their types and their meaning."""

__all__ = ["COLUMNS"]

_TEXT, _WHOLE, _NUMBER, _FLAG, _TIME = "str", "Int64", "float64", "boolean", "datetime64[ms, UTC]"

_WHO = {
    "participant": (_WHOLE, "The participant's number in this study."),
    "source": (_TEXT, "live, pilot or simulated."),
    "status": (
        _TEXT,
        "working, idle, completed, no_consent, screened_out, failed_attention, "
        "failed_comprehension or withdrawn.",
    ),
    "excluded": (_TEXT, "The researcher's reason for leaving them out of reports. Empty if they are in."),
}
_WHERE = {
    "position": (_WHOLE, "The page's place in this participant's order; consent is 0."),
    "part": (_TEXT, "The id of the block, survey or page."),
    "task": (_TEXT, "The task's id."),
}

COLUMNS: dict[str, dict[str, tuple[str, str]]] = {
    "participants": {
        **_WHO,
        "conditions": (_TEXT, "Their condition, or their conditions in the order met. None without consent."),
        "over_quota": (_FLAG, "Whether they completed after their condition had its share of the quota."),
        "pages_done": (_WHOLE, "Pages whose answers are stored."),
        "pages": (_WHOLE, "Pages in the whole study."),
        "device": (_TEXT, "desktop, tablet or phone."),
        "started": (_TIME, "When they answered the consent page, by the server's clock."),
        "last_seen": (_TIME, "When they were last active, or finished."),
        "minutes": (_NUMBER, "From started to last_seen."),
        "version": (_TEXT, "Which version of the study they saw. All live participants see the same."),
        "external_id": (_TEXT, "The recruiting platform's id. Only in an export that asks for ids."),
        "parameters": (_TEXT, "Further URL parameters, as JSON. Only in an export that asks for ids."),
    },
    "answers": {
        **_WHO,
        "condition": (_TEXT, "The condition in which the page was shown."),
        **_WHERE,
        "network": (_TEXT, "The network that was shown."),
        "practice": (_FLAG, "Whether the task was practice."),
        "question": (_TEXT, "The question's id. Empty for a page that asks nothing."),
        "type": (_TEXT, "The question's type, such as balls, percent, choice or likert."),
        "item": (
            _TEXT,
            "The statement or option that the row is about, where a question has a row for each.",
        ),
        "answer": (_TEXT, "The answer as entered. Balls are JSON, from value to count."),
        "value": (
            _NUMBER,
            "The answer as a number: the balls' mean, a Likert point or rank from 1, or 1 if chosen.",
        ),
        "lowest": (_NUMBER, "The lowest value stated for the balls."),
        "highest": (_NUMBER, "The highest value stated for the balls."),
        "truth": (_TEXT, "The truth or the key, in the form of the answer."),
        "correct": (_FLAG, "Whether a comparison or a keyed question, as a whole, was answered rightly."),
        "emd": (_NUMBER, "Earth Mover's Distance between the balls and the true balls, in the task's unit."),
        "emd_stacked": (
            _NUMBER,
            "The NetHOPs paper's EMD, in which a ball's height in its stack counts too.",
        ),
        "signed_error": (_NUMBER, "A percentage minus its truth, in points."),
        "absolute_error": (_NUMBER, "The size of signed_error."),
        "quadratic_loss": (_NUMBER, "For balls or a probability, the proper rule's loss, from 0 to 1."),
        "score": (
            _NUMBER,
            "The share of frames in which picked nodes are right, or a decision's expected payoff from 0 to 1.",
        ),
        "best_score": (_NUMBER, "The score of the best possible answer."),
        "drawn_frame": (_WHOLE, "The frame on which a decision is paid, counted from 0."),
        "payoff": (_NUMBER, "What a decision paid in that draw, in points."),
        "ideal": (_TEXT, "The answer of a perfect counter who saw only the frames that the participant saw."),
        "sampling_error": (_NUMBER, "From the truth to the ideal answer: emd, or signed points."),
        "perception_error": (_NUMBER, "From the ideal answer to the participant's: emd, or signed points."),
        "seconds": (_NUMBER, "Response time, from the first drawn frame, by the browser's clock."),
        "viewed_seconds": (_NUMBER, "How long the picture was in view."),
        "hidden_seconds": (_NUMBER, "How long the tab was hidden."),
        "frames_seen": (_WHOLE, "How many different frames were drawn."),
        "first_frame": (_WHOLE, "The frame that the player started on, counted from 0."),
        "achieved_frame_seconds": (_NUMBER, "How long a frame really showed while playing."),
        "changes": (_WHOLE, "How many times a control was used; see the events table."),
        "picture_problems": (
            _WHOLE,
            "How often the picture failed, hung or sent nonsense; see the events table.",
        ),
        "view": (_TEXT, "animated, static, matrix or static_matrix, or your own image, video or page."),
        "alpha": (_NUMBER, "Anchoring when the answer was given."),
        "frame_seconds": (_NUMBER, "Seconds a frame, as set when the answer was given."),
        "edge_opacity": (_NUMBER, "Edge opacity when the answer was given."),
        "hulls": (_FLAG, "Whether hulls were on when the answer was given."),
        "colours": (_FLAG, "Whether community colours were on when the answer was given."),
        "labels": (_FLAG, "Whether labels were on when the answer was given."),
        "window_width": (_WHOLE, "In CSS pixels."),
        "window_height": (_WHOLE, "In CSS pixels."),
        "reduced_motion": (_FLAG, "Whether the browser asked for reduced motion, so that play began paused."),
        "dark_mode": (_FLAG, "Whether the page and the picture were dark, as the browser asked."),
        "reloads": (_WHOLE, "How often the page was loaded again before it was answered."),
        "received": (_TIME, "When the answer was stored, by the server's clock."),
    },
    "events": {
        **_WHO,
        **_WHERE,
        "seconds": (_NUMBER, "Time since the task's first drawn frame."),
        "control": (_TEXT, "The control that was used, problem, or page:NAME for an own page's event."),
        "value": (_TEXT, "Its new value, as JSON."),
    },
    "questions": {
        "part": _WHERE["part"],
        "task": _WHERE["task"],
        "question": (_TEXT, "The question's id."),
        "text": (_TEXT, "Its wording, in the study's current version."),
        "options": (_TEXT, "Its options, as JSON."),
        "rows": (_TEXT, "A grid's statements, as JSON."),
        "truth": (_TEXT, "Its truth or key."),
        "network": (_TEXT, "The network on which that is the truth."),
    },
}
