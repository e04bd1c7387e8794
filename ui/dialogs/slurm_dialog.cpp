#include <QCoreApplication>
#include <QDialog>
#include <QTimer>

#include "report/study_tables.h"
#include "study/slurm/cluster.h"
#include "ui/dialogs/dialogs.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {
namespace {

class SlurmDialog : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  SlurmDialog(QWidget* parent, Session& session) : QDialog(parent), session_(session), study_(session.study()) {
    constexpr int kMillisecondsBetweenLooks = 30'000;
    status_->setObjectName("Cluster status");
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, [this] { act({}); });
    timer->start(kMillisecondsBetweenLooks);
    act({});
    openViewer(this, tr("Runs on the cluster"),
               columnOf({makeLabel(tr("Runs on the cluster"), "title"), status_, tasks_}), {900, 480},
               {makeButton(tr("Refresh"), [this] { act({}); }), cancel_, resubmit_, collect_});
  }

 private:
  /// It says what it did.
  using Action = std::function<std::string(slurm::Cluster&)>;

  static std::string collect(slurm::Cluster& cluster) {
    const slurm::Cluster::Collected collected = cluster.collect();
    return fmt::format("Collected {}. {}", counted(collected.merged, "run"), join(collected.problems, " "));
  }
  static std::string resubmit(slurm::Cluster& cluster) {
    return fmt::format("Submitted {}.", counted(cluster.resubmitFailed(), "task"));
  }
  static std::string cancel(slurm::Cluster& cluster) {
    return fmt::format("Cancelled {}.", counted(cluster.cancel(), "task"));
  }

  void act(const Action& action) {
    if (std::exchange(busy_, true)) return;
    enableFor({});
    const auto work = [action, study = study_](const Progress&) {
      slurm::Cluster cluster(*study);
      std::string done = action ? action(cluster) : "";
      return std::pair(std::move(done), cluster.statuses());
    };
    const auto show = [this](const QString& message, const std::vector<slurm::TaskStatus>& statuses) {
      busy_ = false;
      status_->setText(message);
      tasks_->setTable(tasksTable(statuses));
      enableFor(statuses);
    };
    session_.start(
        tr("Asking Slurm"), this, work,
        [show](const auto& result) {
          const auto& [done, statuses] = result;
          show(!done.empty() ? qs(done)
               : statuses.empty()
                   ? tr("No task is on the cluster. Submit a plan with: tagscope grid STUDY PLAN --slurm")
                   : qformat("{} not collected yet.", counted(std::ssize(statuses), "task is", "tasks are")),
               statuses);
        },
        [show](const QString& message) { show(message, {}); });
  }

  void enableFor(const std::vector<slurm::TaskStatus>& statuses) {
    collect_->setEnabled(std::ranges::any_of(statuses, &slurm::TaskStatus::done));
    resubmit_->setEnabled(std::ranges::any_of(statuses, &slurm::TaskStatus::failed));
    cancel_->setEnabled(std::ranges::any_of(statuses, &slurm::TaskStatus::active));
  }

  Session& session_;
  std::shared_ptr<Study> study_;
  bool busy_ = false;
  QLabel* status_ = makeLabel(tr("Asking Slurm…"), "muted", true);
  TableView* tasks_ = new TableView(tr("Tasks"));
  QPushButton* collect_ = makeButton(tr("Collect results"), [this] { act(collect); }, "primary");
  QPushButton* resubmit_ = makeButton(tr("Submit failed again"), [this] { act(resubmit); });
  QPushButton* cancel_ = makeButton(tr("Cancel tasks…"), [this] {
    askToConfirm(this, tr("Cancel the tasks that are waiting or running?"),
                 tr("Submitted again, they go on from their last epoch."), tr("Cancel tasks"), [this] { act(cancel); });
  });
};

}  // namespace

void openSlurmDialog(QWidget* parent, Session& session) { (new SlurmDialog(parent, session))->activateWindow(); }

}  // namespace tagscope::ui
