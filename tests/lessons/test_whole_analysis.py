"""Part IV's route: from a file to a tuned forest and booster, with a slide of each."""

import pytest
from build_notebooks import ROOT
from matplotlib.image import imread
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, train_test_split

import cartlib
from cartlib.course.widgets.lesson16 import importance_bars

SEARCHES = [
    (cartlib.CARTClassifier(), {"ccp_alpha": [0.01, 0.05]}),
    (cartlib.ForestClassifier(10), {"max_features": [1, 3]}),
    (cartlib.BoostingClassifier(10, max_depth=2), {"learning_rate": [0.1, 0.5]}),
]


@pytest.mark.parametrize(("model", "grid"), SEARCHES, ids=["tree", "forest", "boosting"])
def test_a_table_with_words_and_gaps_is_tuned_ranked_and_put_on_a_slide(model, grid, tmp_path):
    table = cartlib.read_table(ROOT / "data" / "gradebook.csv")
    X, y = table.drop(columns=["no", "login", "retake_booked", "result"]), table["result"]
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    search = GridSearchCV(model, grid, cv=3, error_score="raise").fit(X_train, y_train)
    assert search.score(X_test, y_test) > (y_test == "pass").mean() + 0.1

    shuffled = permutation_importance(search, X_test, y_test, n_repeats=3, random_state=0)
    assert X.columns[shuffled.importances_mean.argmax()] == "test_mark"
    shares = search.best_estimator_.feature_importances_
    assert f"test_mark: {shares.max():.2f}" in importance_bars(X.columns, {"share": shares}).alt

    slide = imread(cartlib.save_tree(search, tmp_path / "slide.png", size="slide"))
    assert slide.shape[1] / slide.shape[0] == pytest.approx(16 / 9, abs=0.01)
