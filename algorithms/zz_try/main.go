package main
import ("bufio";"context";"fmt";"os";"runtime";"strconv";"strings";"time";"syscall";"runtime/pprof";"runtime/debug";"hash/fnv"
"github.com/cgdb/cgdb/algorithms"
"github.com/cgdb/cgdb/algorithms/cluster"
"github.com/cgdb/cgdb/algorithms/graph"
"github.com/cgdb/cgdb/algorithms/metric")
func rows(p string, f func([]uint32)) bool { in,err:=os.Open(p); if err!=nil {return false}; s:=bufio.NewScanner(in); s.Buffer(nil,1<<26); var r []uint32
 for s.Scan(){ r=r[:0]; for w:=range strings.FieldsSeq(strings.ReplaceAll(s.Text(),","," ")){ x,_:=strconv.Atoi(w); r=append(r,uint32(x))}; f(r)}; return true}
func cpu() (u,s time.Duration) { var r syscall.Rusage; syscall.Getrusage(0,&r); return time.Duration(r.Utime.Nano()),time.Duration(r.Stime.Nano())}
func f1(a,b cluster.Cover,n int) float64 { side:=func(a,b cluster.Cover) float64 { of:=make([][]int,n); for c,m:=range b{for _,v:=range m{of[v]=append(of[v],c)}}; t:=0.0
 for _,m:=range a{ cnt:=map[int]int{}; for _,v:=range m{for _,c:=range of[v]{cnt[c]++}}; best:=0.0; for c,k:=range cnt{best=max(best,2*float64(k)/float64(len(m)+len(b[c])))}; t+=best}; return t/float64(len(a))}; return (side(a,b)+side(b,a))/2}
func main(){ env:=func(k string)int{x,_:=strconv.Atoi(os.Getenv(k));return x}
 for gi,name:=range strings.Split(os.Args[2],","){
 p:="/root/.cache/cgdb-peers/graphs/"+name; if _,err:=os.Stat(p+".txt");err!=nil{p="/tmp/scratch/methods/"+name}
 var es []graph.Edge; n:=0
 rows(p+".txt",func(r []uint32){es=append(es,graph.Edge{Source:r[0],Target:r[1],Weight:1}); n=max(n,int(max(r[0],r[1]))+1)})
 var truth cluster.Cover; rows(p+".truth.txt",func(r []uint32){truth=append(truth,append([]uint32{},r...))})
 g,_:=graph.New(n,es); es=nil
 if gi==0&&os.Getenv("PROF")!=""{f,_:=os.Create("/tmp/scratch/methods/prof");pprof.StartCPUProfile(f);defer pprof.StopCPUProfile()}
 args:=os.Args[3:]; if len(args)==0{args=[]string{"0"}}
 for _,a:=range args{ k,_:=strconv.Atoi(a); if a=="t"{k=len(truth)}
 if env("KEEP")>0 {runtime.GC()} else {debug.FreeOSMemory()}
 ctx,cancel:=context.WithTimeout(context.Background(),time.Duration(max(env("T"),1))*time.Second*time.Duration(1+29*(1-min(env("T"),1))))
 c:=algorithms.Common{Concurrency:env("W"),Seed:uint64(env("SEED"))}; var r algorithms.Result; var err error
 u0,s0:=cpu(); t:=time.Now()
 switch os.Args[1]{
 case "w","a": o:=algorithms.WalktrapOptions{Approximate:os.Args[1]=="a",Trials:k,Dimensions:env("DIM")}; o.Common=c; r,err=algorithms.Walktrap(ctx,g,o)
 case "b": r,err=algorithms.BigCLAM(ctx,g,algorithms.BigCLAMOptions{Common:c,Communities:k})
 case "k": r,err=algorithms.KClique(ctx,g,algorithms.KCliqueOptions{Common:c,K:k})}
 el:=time.Since(t); u,s:=cpu(); cancel()
 fmt.Printf("%s %s wall %d user %d sys %d ",name,a,el.Milliseconds(),(u-u0).Milliseconds(),(s-s0).Milliseconds())
 h:=fnv.New32(); fmt.Fprint(h,r.Partition,r.Cover)
 if err!=nil{fmt.Println(err)} else if r.Partition!=nil{fmt.Printf("Q %.6f n %d %x\n",metric.Modularity(g,r.Partition,1,0),r.Partition.Count(),h.Sum32())} else { fmt.Printf("found %d %x %v",len(r.Cover),h.Sum32(),r.Details); if truth!=nil&&os.Args[1]=="b"{fmt.Printf(" F1 %.4f",f1(r.Cover,truth,n))}; fmt.Println()}
 }}}
